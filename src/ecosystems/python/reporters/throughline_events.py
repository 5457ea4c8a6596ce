"""What the reporters share. They run inside a project's own runner, on whatever Python it uses."""
import json
import os

# Tests replace these, and change the folder.
_open, _dumps, _relpath, _realpath = open, json.dumps, os.path.relpath, os.path.realpath
_root = os.getcwd()
_report = os.environ.get("THROUGHLINE_REPORT")
_selection = None
if _report and os.path.exists(_report + ".selection"):
    with open(_report + ".selection", encoding="utf-8") as file:
        _selection = {key: set(values) for key, values in json.load(file).items()}


def write(event):
    if _report:
        with _open(_report, "a", encoding="utf-8") as file:
            file.write(_dumps(event) + "\n")


def begin():
    """A runner that a test starts is no part of the suite."""
    write("begin")
    os.environ.pop("THROUGHLINE_REPORT", None)


def path_of(file):
    return _relpath(_realpath(os.path.join(_root, str(file))), _root)


def is_selected(kind, value):
    return _selection is None or (kind == "files" and not _selection[kind]) or kind not in _selection or value in _selection[kind]


def record(**fields):
    write({key: value for key, value in fields.items() if value is not None})
