"""`python -m hitbox_editor`."""

from hitbox_editor.cli.main import main

if __name__ == "__main__":
    main()
