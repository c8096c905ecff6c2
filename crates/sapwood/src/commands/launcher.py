"""Runs a program for `sapwood run` as `python FILE ARGS` would. Any Python 3 may be given this."""


def load() -> object:
    import marshal
    import os
    import sys

    machinery = sys.modules["_frozen_importlib_external"]
    _, parcel, name, *sys.argv = sys.argv
    with open(parcel, "rb") as file:
        magic, (level, has_warnings, is_rewritten) = file.read(4), file.read(3)
        code = file.read(int.from_bytes(file.read(8), "little"))
        text = file.read().decode()
    os.remove(parcel)

    space = sys.modules["__main__"].__dict__
    del space["load"]
    space["__doc__"] = None
    if name != "<string>":
        space.update(__file__=name, __cached__=None)
    if not name.startswith("<"):
        space["__loader__"] = machinery.SourceFileLoader("__main__", name)
        if not getattr(sys.flags, "safe_path", False):
            sys.path[0] = os.path.dirname(os.path.realpath(name))
    if hasattr(sys, "orig_argv"):
        sys.orig_argv[1:] = ["-c", text, *sys.argv[1:]] if name == "<string>" else sys.argv
    # Python 3.13 would show this text in the tracebacks of `-c`.
    getattr(sys.modules.get("linecache"), "cache", {}).pop("<string>", None)

    is_usable = code and magic == machinery.MAGIC_NUMBER and level == sys.flags.optimize
    if is_rewritten and not is_usable and not name.startswith("<"):
        # Positions are then those of the new text, so tracebacks must not quote the file.
        import io
        import linecache
        import traceback

        linecache.cache[name] = (len(text), None, io.StringIO(text, newline=None).readlines(), name)
        if sys.version_info < (3, 13) and sys.excepthook is sys.__excepthook__:
            sys.excepthook = traceback.print_exception
    # Compiling is also what shows the warnings, in Python's own way.
    compiled = compile(text, name, "exec", dont_inherit=True) if has_warnings or not is_usable else None
    return marshal.loads(code) if is_usable else compiled


try:
    exec(load())  # type: ignore[arg-type]
except SystemExit:
    raise
except BaseException:

    def hide_launcher() -> None:
        """Python reports the exception and sets the exit status; only the frames of this file are kept from it."""
        import sys

        show = sys.excepthook
        ours = [sys._getframe(1).f_code, *sys._getframe(1).f_code.co_consts]

        def hook(kind, error, trace) -> None:  # type: ignore[no-untyped-def]
            while trace and trace.tb_frame.f_code in ours:
                trace = trace.tb_next
            sys.excepthook = show
            show(kind, error.with_traceback(trace), trace)

        sys.excepthook = hook

    hide_launcher()
    raise
