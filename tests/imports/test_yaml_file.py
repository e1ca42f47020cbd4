import pytest
from pydantic import BaseModel, ConfigDict

from clara.errors import ClaraError
from clara.imports import yaml_file
from clara.imports.yaml_file import read_yaml


class Step(BaseModel):
    model_config = ConfigDict(extra="forbid")
    sms: str = ""
    has: list[str] = []
    count: int = 0


class Story(BaseModel):
    model_config = ConfigDict(extra="forbid")
    title: str
    steps: list[Step] = []


def read(tmp_path, text):
    (tmp_path / "story.yaml").write_text(text)
    return read_yaml(tmp_path / "story.yaml", Story)


def test_scalars_stay_as_they_were_typed(tmp_path):
    story = read(tmp_path, "title: off\nsteps:\n- {sms: yes, count: 010, has: [3, $45, 0199, 6:30, 1.50]}")
    assert story == Story(
        title="off", steps=[Step(sms="yes", count=10, has=["3", "$45", "0199", "6:30", "1.50"])]
    )


@pytest.mark.parametrize(
    ("text", "error"),
    [
        (
            "title: a\nsteps:\n- sms: b\n- smss: c",
            "line 4: steps 2 > smss: unknown key 'smss'; perhaps 'sms'",
        ),
        ("title: a\nsteps:\n- count: many", "line 3: steps 1 > count: expected a valid integer"),
        ("title: a\nsteps: []\ntitle: b", "line 3: the key 'title' appears twice"),
        ("title: a\nsteps:\n\t- sms: b", "line 3: this is not valid YAML"),
        ("steps: []", "line 1: 'title' is missing"),
        ("title:", "line 1: title: it needs a value"),
        ("title: Gate code #1234", "line 1: '#' starts a comment"),
        ("title: a\nsteps:\n- {sms: hi, there}", "a value that holds a comma needs quotes"),
        ("- title", "line 1: expected keys and values"),
        ("# nothing", "is empty"),
        ("title: \x01", "line 1: a control character"),
        ("title: &loop [*loop]", "30 levels"),
    ],
)
def test_a_broken_file_names_the_place_and_the_cause(tmp_path, text, error):
    with pytest.raises(ClaraError) as raised:
        read(tmp_path, text)
    assert "story.yaml" in str(raised.value)
    assert error in str(raised.value)


def test_a_missing_file_and_an_oversized_one_are_refused(tmp_path):
    with pytest.raises(ClaraError, match=r"absent\.yaml cannot be read: No such file"):
        read_yaml(tmp_path / "absent.yaml", Story)
    with pytest.raises(ClaraError, match="over the limit of 5 MB"):
        read(tmp_path, "title: " + "a" * yaml_file.MOST_BYTES)


def test_aliases_cannot_multiply_without_end(tmp_path):
    levels = [f"k{n}: &k{n} [{', '.join([f'*k{n - 1}'] * 9)}]" for n in range(1, 12)]
    with pytest.raises(ClaraError, match="values"):
        read(tmp_path, "\n".join(["k0: &k0 a", *levels]))
