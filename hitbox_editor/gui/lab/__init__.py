"""The lab: experiments that tell which collision method a game needs. The sums have no Qt."""
