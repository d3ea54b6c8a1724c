"""Holds a hook's `python3` until its event comes, and leaves nothing of itself behind.

Python imports `encodings` before any other file, and looks on PYTHONPATH first. So this runs before
`site`, and with it before every .pth file and sitecustomize. It waits at the import of `site`.
"""
import _frozen_importlib as machinery
import builtins
import posix
import sys

GATE = 40  # See ../gate.ts.

# Importing these has no effect outside the interpreter, and reads nothing that a hook may change.
COMMON_MODULES = (
    "os", "re", "json", "typing", "pathlib", "shlex", "glob", "dataclasses", "datetime", "subprocess",
    "traceback", "argparse", "__future__",
)
# Shelving relies on the private parts of importlib, so it is kept to the versions that it was tested on.
CAN_SHELVE = (3, 9) <= sys.version_info[:2] <= (3, 13)
# `site` and hooks set these in `sys`, and no common module looks at them while it is imported.
OFTEN_SET = (
    "argv", "path", "prefix", "exec_prefix", "_home", "stdin", "stdout", "stderr", "excepthook",
    "dont_write_bytecode",
)

# Importing `importlib` gives these modules new values for these names.
BOOTSTRAP = (machinery, sys.modules["_frozen_importlib_external"])
NAMES = ("__name__", "__package__", "__file__")

find_spec = machinery._find_spec


class Shelf:
    """Imports the common modules, takes them out of sys.modules again, and serves later imports of them.

    An import gets one only if it, and all that it imported, would still be found in the same place,
    and the hook has patched none of those.
    """

    def __init__(self):
        self.needs = {}  # By module, the names that it imported or tried to.
        before = set(sys.modules)
        first_names = list(map(names_of, BOOTSTRAP))
        self.import_common_modules()
        self.importlib_names = list(map(names_of, BOOTSTRAP))
        rename_bootstrap(first_names)
        self.modules = {name: sys.modules.pop(name) for name in list(sys.modules) if name not in before}
        self.present = dict(sys.modules)
        self.children = [name for name in self.modules if self.detach(name)]
        machinery._find_spec = self.find_spec
        self.namespaces = {name: dict(vars(each)) for name, each in {**self.present, **self.modules}.items()}
        for namespace in self.namespaces.values():
            for name in NAMES:
                namespace.pop(name, None)
        for name in OFTEN_SET:
            self.namespaces["sys"].pop(name, None)

    def import_common_modules(self):
        real_load, real_import = machinery._load_unlocked, builtins.__import__
        loading = [set()]

        def load(spec):
            before = set(sys.modules)
            loading.append(self.needs.setdefault(spec.name, set()))
            try:
                return real_load(spec)
            finally:
                loading.pop().update(set(sys.modules) - before)

        def note_import(name, globals=None, locals=None, fromlist=(), level=0):
            full = machinery._resolve_name(name, globals["__package__"], level) if level else name
            loading[-1].update((full, full.partition(".")[0]), (f"{full}.{each}" for each in fromlist or ()))
            return real_import(name, globals, locals, fromlist, level)

        machinery._load_unlocked, builtins.__import__ = load, note_import
        try:
            for name in COMMON_MODULES:
                real_import(name)
        finally:
            machinery._load_unlocked, builtins.__import__ = real_load, real_import

    def detach(self, name):
        """A package has a submodule as an attribute only once that has been imported."""
        parent, _, child = name.rpartition(".")
        is_attached = name in self.needs and getattr(self.modules.get(parent), child, None) is self.modules[name]
        if is_attached:
            delattr(self.modules[parent], child)
        return is_attached

    def find_spec(self, name, path, target=None):
        spec = find_spec(name, path, target)
        is_import = sys._getframe(1).f_code is machinery._find_and_load_unlocked.__code__
        if is_import and name in self.modules and name in self.needs:
            names = self.with_needs(name)
            if all(map(self.is_unchanged, names)):
                return machinery.ModuleSpec(name, Delivery(self, names))
            # What is imported afresh from here on would not match what is left.
            self.modules.clear()
        return spec

    def with_needs(self, name):
        names = {name, "builtins"}
        pending = [name]
        while pending:
            each = pending.pop()
            if each not in sys.modules:
                more = self.needs.get(each, set()) - names
                names |= more
                pending += more
        return names

    def is_unchanged(self, name):
        module = self.modules.get(name) or self.present.get(name)
        if name in sys.modules:
            return module and sys.modules[name] is module and self.is_unpatched(name, module)
        # A submodule comes from wherever its package does.
        return "." in name or source_of(find_spec(name, None)) == source_of(module and module.__spec__)

    def is_unpatched(self, name, module):
        return self.namespaces[name].items() <= vars(module).items()

    def deliver(self, names):
        if "importlib" in names:
            rename_bootstrap(self.importlib_names)
        for name in [name for name in self.modules if name in names]:
            self.present[name] = sys.modules[name] = self.modules.pop(name)
        for name in names.intersection(self.children):
            parent, _, child = name.rpartition(".")
            setattr(sys.modules[parent], child, sys.modules[name])


class Delivery:
    """A loader. The import system returns whatever it leaves in sys.modules."""

    def __init__(self, shelf, names):
        self.shelf, self.names = shelf, names

    def create_module(self, spec):
        return None

    def exec_module(self, module):
        self.shelf.deliver(self.names)


def names_of(module):
    return {name: value for name, value in vars(module).items() if name in NAMES}


def rename_bootstrap(all_names):
    for module, names in zip(BOOTSTRAP, all_names):
        vars(module).pop("__file__", None)
        vars(module).update(names)


def source_of(spec):
    return spec and (spec.origin, type(spec.loader))


def spare_the_collector():
    """Collecting the common modules at exit would take longer than most hooks run, so they are frozen."""
    # Before 3.10, a hook's own import of atexit would drop this callback.
    if sys.version_info < (3, 10):
        return
    before = set(sys.modules)
    import atexit, gc
    for name in set(sys.modules) - before:
        del sys.modules[name]

    def thaw_if_needed():
        # A frozen object could keep one of the hook's alive, such as a file that it never flushed.
        if any(map(awaits_finalizer, gc.get_objects())):
            gc.unfreeze()

    gc.collect()
    gc.freeze()
    atexit.register(thaw_if_needed)


def awaits_finalizer(value):
    if not hasattr(type(value), "__del__"):
        return False
    try:
        return type(value).__module__ != "_io" or not value.closed
    except ValueError:  # Its buffer was detached.
        return False


def hold_at_site(name, path, target=None):
    if name == "site":
        machinery._find_spec = find_spec
        if CAN_SHELVE:
            Shelf()
            spare_the_collector()
        wait_at_gate()
    return find_spec(name, path, target)


def wait_at_gate():
    posix.write(GATE, b".")
    if not posix.read(GATE, 1):
        posix._exit(0)
    posix.write(GATE, b".")
    posix.close(GATE)


folder = __file__.rpartition("/")[0]
sys.path.remove(folder)
del sys.path_importer_cache[folder], sys.modules["encodings"]
import encodings  # The real one, which the import that is under way will return.

# A subinterpreter starts from the first one's path, and so comes here too.
if posix.environ.pop(b"PYTHONPATH", None):
    posix.unsetenv("PYTHONPATH")
    machinery._find_spec = hold_at_site
