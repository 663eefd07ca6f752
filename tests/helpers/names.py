"""What several files of tests share: names."""

import json

from tests.helpers.kit import example, scenario


def renamed(name, **names):
    """An example, with those names changed wherever they stand."""
    text = example(name).model_dump_json(exclude_none=True)
    for old, new in names.items():
        assert f'"{old}"' in text
        text = text.replace(f'"{old}"', json.dumps(new))
    return scenario(**json.loads(text))
