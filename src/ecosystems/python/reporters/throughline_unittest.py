"""Reports each test of unittest, Django or doctest as it ends, beside the project's own runner."""
import doctest
import re
import sys
import time
import unittest

import throughline_events as events

_clock = time.perf_counter
_depth = 0


def _subject(test):
    example = getattr(test, "_dt_test", None)
    if example:
        return _doctest_subject(example)
    file = getattr(sys.modules.get(type(test).__module__), "__file__", None)
    return {"id": test.id(), "file": file and events.path_of(file), "titles": test.id().split(".")[-3:]}


def _doctest_subject(example):
    return {"id": example.name, "file": example.filename and events.path_of(example.filename), "titles": [example.name]}


def _is_load_failure(test):
    return type(test).__module__ == "unittest.loader"


def _is_selected(subject):
    return events.is_selected("ids", subject["id"]) and (not subject["file"] or events.is_selected("files", subject["file"]))


def _prune(suite):
    suite._tests[:] = [
        test
        for test in suite._tests
        if not isinstance(test, unittest.TestCase) or _is_load_failure(test) or _is_selected(_subject(test))
    ]
    for test in suite._tests:
        if isinstance(test, unittest.BaseTestSuite):
            _prune(test)


def _describe(error):
    return "{}: {}".format(error[0].__name__, error[1])[-2000:] if isinstance(error, tuple) else None


def _record_outside_a_test(holder, outcome, error):
    """unittest names the set-up of a class or a module that failed as `setUpClass (module.Class)`."""
    name = re.sub(r"^.*\((.*)\)$", r"\1", holder.id())
    module = sys.modules.get(name) or sys.modules.get(name.rpartition(".")[0])
    file = getattr(module, "__file__", None)
    titles = name.split(".")[-1 if name in sys.modules else -2 :]
    events.record(file=file and events.path_of(file), titles=titles, outcome=outcome, error=error)


def _listen(result):
    state = {}

    def after(name, listener):
        original = getattr(result, name, None)

        def method(test, *args, **options):
            listener(test, *args)
            return original(test, *args, **options)

        if original:
            setattr(result, name, method)

    def note(outcome):
        def listener(test, *args):
            error = _describe(args[-1]) if args else None
            if type(test).__name__ == "_ErrorHolder":
                _record_outside_a_test(test, outcome, error)
            elif state.get("outcome") != "failed" and not (outcome == "skipped" and hasattr(test, "params")):
                state.update(outcome=outcome, error=error if outcome == "failed" else None)

        return listener

    def start(_):
        state.clear()
        state["started"] = _clock()

    def stop(test):
        milliseconds = 1000 * (_clock() - state.pop("started", _clock()))
        subject = dict(_subject(test), failedAsExpected=state.pop("failedAsExpected", None))
        if _is_load_failure(test):
            file = test._testMethodName.replace(".", "/") + ".py"
            subject = {"file": file, "titles": [file], "isWholeFile": state.get("outcome") == "failed"}
        events.record(outcome=state.pop("outcome", "passed"), error=state.pop("error", None), milliseconds=milliseconds, **subject)

    after("startTest", start)
    after("stopTest", stop)
    after("addSubTest", lambda test, _, error: error and note("failed")(test, error))
    for name in ("addError", "addFailure", "addUnexpectedSuccess"):
        after(name, note("failed"))
    for name in ("addSkip", "addExpectedFailure"):
        after(name, note("skipped"))
    after("addExpectedFailure", lambda *_: state.update(failedAsExpected=True))
    result.failfast = False


def _outermost(original, report):
    """Suites run suites, and tests may run tests of their own. Only the first call is the project's."""

    def run(*args, **options):
        global _depth
        _depth += 1
        try:
            if _depth > 1:
                return original(*args, **options)
            events.begin()
            result = report(lambda: original(*args, **options), *args)
            events.write("end")
            return result
        finally:
            _depth -= 1

    return run


def _report_suite(run, suite, result, *_):
    _prune(suite)
    _listen(result)
    return run()


def _report_doctest(run, _, example, *__):
    result = run()
    if example.examples:
        events.record(outcome="failed" if result.failed else "passed", **_doctest_subject(example))
    return result


unittest.TestSuite.run = _outermost(unittest.TestSuite.run, _report_suite)
doctest.DocTestRunner.run = _outermost(doctest.DocTestRunner.run, _report_doctest)
