"""The lab: experiments that compare collision methods on the current frame."""
