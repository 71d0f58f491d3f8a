"""`python -m tirai_cli` is `tirai`."""

from tirai_cli.main import main

if __name__ == "__main__":
    main()
