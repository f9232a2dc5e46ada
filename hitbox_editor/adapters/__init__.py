"""Optional glue between the runtime and game libraries."""
