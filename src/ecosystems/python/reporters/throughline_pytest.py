"""A pytest plug-in that reports each test as it ends, and runs only the selected ones."""
import os

import pytest
import throughline_events as events


class Reporter:
    def __init__(self, config):
        self.root = str(getattr(config, "rootpath", None) or config.rootdir)
        # Under xdist the workers select, and their reports reach the first process.
        self.is_worker = hasattr(config, "workerinput")
        self.open = {}

    def subject(self, nodeid):
        path, _, rest = nodeid.partition("::")
        names, bracket, row = rest.partition("[")
        titles = names.split("::")
        titles[-1] += bracket + row
        file = events.path_of(os.path.join(self.root, path))
        # A doctest's name begins with its module's already.
        module = [] if "." in names else [os.path.splitext(os.path.basename(path))[0]]
        return {"id": nodeid, "file": file, "titles": module + titles if rest else [file]}

    @pytest.hookimpl(hookwrapper=True)
    def pytest_pycollect_makemodule(self):
        outcome = yield
        module = outcome.get_result()
        path = str(getattr(module, "path", None) or getattr(module, "fspath", "__init__.py"))
        if not path.endswith("__init__.py") and not events.is_selected("files", events.path_of(path)):
            outcome.force_result(None)

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items):
        items[:] = [item for item in items if events.is_selected("ids", item.nodeid)]

    def pytest_collectreport(self, report):
        if not report.passed and not self.is_worker:
            subject = self.subject(report.nodeid)
            error = report.longreprtext[-2000:] if report.failed else None
            events.record(outcome=report.outcome, error=error, isWholeFile=report.failed, **subject)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logstart(self):
        """A pytest that a test starts is no part of the suite."""
        os.environ.pop("THROUGHLINE_REPORT", None)
        if "PYTEST_ADDOPTS" in os.environ:
            os.environ["PYTEST_ADDOPTS"] = os.environ["PYTEST_ADDOPTS"].replace("-p " + __name__, "")

    def pytest_runtest_logreport(self, report):
        if self.is_worker:
            return
        test = self.open.setdefault(report.nodeid, {"outcome": "passed", "milliseconds": 0})
        test["milliseconds"] += 1000 * report.duration
        if report.outcome == "rerun":
            test["wasRetried"] = True
        elif report.failed and test["outcome"] != "failed":
            message = getattr(getattr(report.longrepr, "reprcrash", None), "message", None) or report.longreprtext
            test.update(outcome="failed", error=message[:2000])
        elif report.skipped and test["outcome"] == "passed" and not hasattr(report, "context"):
            test.update(outcome="skipped", failedAsExpected=(report.when == "call" and hasattr(report, "wasxfail")) or None)
        # A worker that died reports once, in no phase.
        if report.when not in ("setup", "call") and report.outcome != "rerun":
            events.record(**self.open.pop(report.nodeid), **self.subject(report.nodeid))

    def pytest_sessionfinish(self, exitstatus):
        # The others are an interruption, an internal error and a wrong command line.
        if not self.is_worker and exitstatus in (0, 1, 5):
            events.write("end")


_has_begun = False


def pytest_configure(config):
    global _has_begun
    if not _has_begun:
        _has_begun = True
        config.option.maxfail = 0
        config.option.continue_on_collection_errors = True
        reporter = Reporter(config)
        config.pluginmanager.register(reporter)
        if not reporter.is_worker:
            events.write("begin")
