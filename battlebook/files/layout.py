"""The name by which the command line imports the YAML writer."""

from battlebook.files.yaml_writer import fresh, text

__all__ = ["fresh", "text"]
