"""What several files of tests share: campaign."""

from battlebook.files.writing import save_scenario


def filed(following, folder):
    save_scenario(following, folder / "next.yaml")
    return folder / "next.yaml"
