"""What both of a bundle's programs run."""

import sys
from pathlib import Path

from hitbox_editor.cli.main import main, main_windowed

if __name__ == "__main__":
    if Path(sys.executable).stem == "hitbox-editor":
        main()
    else:
        main_windowed()
