import re
from pathlib import Path


def test_the_examples_of_the_manual_run(tmp_path, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs/python.md").read_text()
    examples = [code for code in re.findall(r"```python\n(.*?)```", manual, re.DOTALL) if "ray.init" not in code]
    assert len(examples) >= 4
    monkeypatch.chdir(tmp_path)
    for code in examples:
        exec(code, {})
