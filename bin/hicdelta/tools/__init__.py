"""One Typer app a step: parse, call the API, write."""
