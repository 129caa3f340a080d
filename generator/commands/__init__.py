"""The subcommands of `nightreel`: arguments in, one call out."""
