"""The machine that the bot runs on: config, logs, files and signals."""
