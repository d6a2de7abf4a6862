"""Config files, reports and vectors."""

import json
import os
import subprocess
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from mlconform_reference.odds import logit

CLIPPED = "def sigmoid(z): return 1 / (1 + np.exp(-np.clip(z, -{0}, {0})))\n"
ODDS = "def odds(p): return p / (1 - p)\n"


def test_a_report_is_never_stale_and_overwrites_no_input(project):
    project.write("old.xml", "<?xml version='1.0'?><testsuites/>")
    assert (project.check("missing.py --junit old.xml").status, Path("old.xml").exists()) == (2, False)
    project.module(ODDS)
    assert project.check("my_ml.py --html my_ml.py").status == 2
    assert ODDS in Path("my_ml.py").read_text()


@pytest.mark.parametrize(
    ("line", "kept"),
    [
        ("mine --json mine.py", "mine.py"),
        ("mine.py --json adapter.json", "adapter.json"),
        ("mine.py --html helper.py", "helper.py"),
        ("mine.py --json mlconform.toml", "mlconform.toml"),
        ("mine.py --json known.json --baseline known.json", "known.json"),
        ("--command 'node adapter.json' --json adapter.json", "adapter.json"),
    ],
)
def test_a_report_replaces_only_a_report(project, line, kept):
    for name in ("mine.py", "helper.py", "mlconform.toml", "known.json", "adapter.json"):
        project.write(name, "# mine")
    run = project.run(f"check {line}")
    assert (run.status, Path(kept).read_text()) == (2, "# mine")
    assert "would overwrite" in run.output


def test_a_failed_write_leaves_no_half_of_a_report_and_the_verdict_stands(project, monkeypatch):
    def disk_full(path, text, **_):
        path.write_bytes(text[:20].encode())
        raise OSError(28, "No space left on device")

    project.module(ODDS)
    monkeypatch.setattr(Path, "write_text", disk_full)
    run = project.run("check my_ml.py --json out/report.json")
    assert (run.status, list(Path("out").iterdir())) == (2, [])
    assert "conforms on 1 of" in run.output
    assert "No space left" in run.output


@pytest.mark.skipif(os.name != "posix", reason="Windows allows no such name")
def test_a_file_name_stays_text(project):
    name = "\x1b]0;title\x07.py"
    project.module("def sigmoid(z): return z\ndef Softmax(z): return z", name)
    run = project.check(f"'{name}' --junit junit.xml")
    assert "\x1b" not in run.output + project.run(f"check '{name}:missing'").output
    assert ElementTree.parse("junit.xml").find(".//failure") is not None
    word = run.failure["rerun"].split()[2]
    assert subprocess.check_output(["bash", "-c", f"printf %s {word}"], text=True) == name


@pytest.mark.parametrize(
    "text",
    [
        'require = "robust"\n[tool.other]\nwidth = 3',
        'require = "robust"\n[tool.mlconform]\nseed = 1',
        '[project]\nname = "mine"\n[tool.mlconform]\nrequire = "robust"',
    ],
)
def test_no_key_of_a_config_is_dropped(project, text):
    project.module(CLIPPED.format(100))
    project.write("mlconform.toml", text)
    assert project.check().status == 1


def test_the_parameters_of_one_member_do_not_reach_another(project):
    project.module("def odds(p, power=2): return (p / (1 - p)) ** power\n" + CLIPPED.format(700))
    project.write("mlconform.toml", 'target = "my_ml.py:odds"\nparam.power = 1')
    assert [project.check(line).status for line in ("", "my_ml.py:sigmoid")] == [0, 0]


def test_a_config_names_its_target_relative_to_itself(project):
    project.module(CLIPPED.format(100), "sub/my_ml.py")
    project.write("sub/check.toml", '\ufeffversion = 1\r\ntarget = "my_ml.py"\r\nrequire = "robust"\r\n')
    assert project.check("--config sub/check.toml").status == 1
    assert project.check("--config sub/check.toml --require core").status == 0


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("timout = 3", "Did you mean timeout?"),
        ('require = "all"', "require"),
        ("version = 2", "format version 2"),
        ("declare = [", "as TOML"),
        ("declare = 3", "declare"),
        ("tool = 3", "tool"),
        ("[tool.mlconfrom]\nseed = 1", "Did you mean [tool.mlconform]?"),
        ("seed = 1\n[tool.mlconform]\nseed = 2", "seed twice"),
    ],
)
def test_a_bad_config_is_refused(project, text, named):
    project.write("mlconform.toml", text)
    run = project.check("reference")
    assert run.status == 2
    assert named in run.output
    assert "Traceback" not in run.output


def test_text_from_the_implementation_stays_text(project):
    markup = "<script>alert(1)</script> ]]> [bold red]x[/] :smile: \\x1b]0;title\\x07\\x00\\ud800"
    project.module(f"def sigmoid(z): raise ValueError('{markup}')")
    run = project.check("my_ml.py --junit out/junit.xml --html out/report.html")
    assert markup in run.output

    suite = ElementTree.parse("out/junit.xml").getroot()
    assert markup in suite.find(".//testcase[@name='sigmoid.value']/error").text
    assert (int(suite.get("tests")), int(suite.get("errors"))) == (len(run.report["results"]), 3)

    tags, texts = [], []
    parser = HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.append(tag), texts.append
    parser.feed(Path("out/report.html").read_text("utf-8"))
    assert not {"script", "link", "img"} & set(tags)
    assert markup in "".join(texts)


def test_vectors_tell_right_from_wrong_without_the_suite(project):
    assert project.run("vectors out --only logit").status == 0
    document = json.loads(Path("out/logit.json").read_text(), parse_constant=pytest.fail)
    assert document["format_version"] == 1

    def failures(function):
        return [
            case["id"]
            for case in document["cases"]
            for entry in case["expected"]
            if "value" in entry
            and not np.allclose(function(case["inputs"]["p"]), np.float64(entry["value"]), 0, entry["budget"])
        ]

    assert failures(logit) == []
    assert "logit/example/0" in failures(lambda p: logit(p) * (1 + 1e-9))
    endpoint = next(case for case in document["cases"] if case["inputs"] == {"p": [1.0]})
    assert [entry["when"] for entry in endpoint["expected"]] == [{"infinite": "inf"}, {"infinite": "raise"}]
