"""The `failchain` command."""


def main() -> None:
    try:
        # Imported here because each worker process imports this module again, and needs none of it.
        from failchain_cli.commands.app import run

        run()
    except KeyboardInterrupt:  # before the command has begun
        raise SystemExit(130) from None


if __name__ == "__main__":
    main()
