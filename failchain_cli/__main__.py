"""The `failchain` command."""


def main() -> None:
    # Imported here because each worker process imports this module again, and needs none of it.
    from failchain_cli.commands.app import run

    run()


if __name__ == "__main__":
    main()
