const MODULES = `print(sorted(sys.modules))
for name, module in sorted(sys.modules.items()):
    if name != '__main__':
        print(name, getattr(getattr(module, '__spec__', None), 'origin', None), sorted(vars(module)))`

const OBSERVE = `import sys
print(sorted(sys.modules))
import os
print(sys.argv, getattr(sys, 'orig_argv', None), sys.path, sys.flags, sys.executable, sys.prefix, sys.warnoptions)
print(__name__, sorted(globals()), globals().get('__file__'), __spec__ and __spec__.name, sys._getframe().f_back is None)
print([getattr(each, '__name__', type(each).__name__) for each in sys.meta_path + sys.path_hooks], __import__)
print(list(os.environ.items()), os.getcwd(), os.listdir('/proc/self/fd'), os.getppid() == ${process.pid})
print([line for line in open('/proc/self/status') if line.startswith(('Umask', 'SigBlk', 'SigIgn', 'SigCgt'))])
print([(each.encoding, each.errors, each.line_buffering, each.write_through) for each in (sys.stdin, sys.stdout, sys.stderr)])
print(sys.stdin.read(), 'é'.encode('cp1252'))`

const script = (source, files) => ({ handler: 'python3 hook.py', files: { 'hook.py': source, ...files } })

const IMPORTS = [
  're',
  'json',
  'json.decoder',
  'collections',
  'collections.abc',
  'typing',
  'pathlib',
  'urllib',
  'dataclasses',
  'importlib',
  'datetime',
  'subprocess, threading',
  'logging, asyncio',
  'argparse, shlex, glob, traceback, __future__',
]

/** By name: a handler, its files, and a part of what the ordinary run prints or is said to have done. */
export const PYTHON_SCRIPTS = {
  'a script sees everything': { ...script(OBSERVE), shows: '__main__' },
  'in exec form, with flags': {
    handler: {
      type: 'command',
      command: 'python3',
      args: ['-uB', '${CLAUDE_PROJECT_DIR}/a b/hook.py', '-x', ''],
    },
    files: { 'a b/hook.py': OBSERVE },
    shows: "'-x', ''",
  },
  'a module': { ...script(OBSERVE), handler: 'python3 -m hook x', shows: 'runpy' },
  'code on the command line': {
    ...script(OBSERVE),
    handler: `python3 -c 'import hook' x`,
    shows: "['-c', 'x']",
  },
  'another encoding': {
    ...script(OBSERVE),
    env: { LC_ALL: 'C', PYTHONIOENCODING: 'latin-1' },
    shows: 'iso8859-1',
  },
  ...Object.fromEntries(
    IMPORTS.map(names => [
      `import ${names} brings the same modules`,
      { ...script(`import sys, ${names}\n${MODULES}`), shows: 'posixpath' },
    ]),
  ),
  'common modules work together': {
    ...script(`import json, re, sys, enum, collections.abc, typing, pickle, pathlib, dataclasses, datetime, subprocess, threading
@dataclasses.dataclass
class Call:
    names: typing.List[str]
print(Call(re.findall(r'\\w+', json.load(sys.stdin)['tool_name'])), isinstance(re.I, enum.Enum), json.decoder.re is re)
print(pickle.loads(pickle.dumps([pathlib.Path('a'), datetime.date(2020, 1, 2), re.compile('a')])), flush=True)
threading.Timer(0.05, print, [threading.current_thread() is threading.main_thread()]).start()
subprocess.run('env; ls /proc/self/fd; python3 -c "import sys; print(sys.path)"', shell=True, close_fds=False)`),
    shows: "Call(names=['Bash']) True True",
  },
  'its own module hides a common one': {
    ...script('import json; print(json.OWN)', { 'json.py': 'OWN = "own"' }),
    shows: 'own',
  },
  'its own module hides one that a common one needs': {
    ...script('import sys, json; sys.path.insert(0, "lib"); import dataclasses', {
      'lib/token.py': 'raise KeyError("own")',
    }),
    shows: "KeyError: 'own'",
  },
  'it replaces a module that a common one needs': {
    ...script('import sys; sys.modules["_json"] = None; import json; print(json.scanner.c_make_scanner)'),
    shows: 'None',
  },
  'it patches a module before the next is imported': {
    ...script(
      'import re; re.compile = lambda *args: print("patched") or re._compile(args[0], 0); import json',
    ),
    shows: 'patched',
  },
  'it changes the environment before an import': {
    ...script('import os; os.environ["A"] = "set"; import subprocess; subprocess.run("echo $A", shell=True)'),
    shows: 'set',
  },
  'it finds, reloads and forgets modules': {
    ...script(`import sys, importlib.util
print(type(importlib.util.find_spec('json').loader).__name__, 'json' in sys.modules)
first = importlib.import_module('json')
print(importlib.reload(first) is first)
del sys.modules['json']
import json
print(json is first)`),
    shows: 'SourceFileLoader False\nTrue\nFalse',
  },
  'a traceback through an import': {
    ...script('import lib', { 'lib.py': 'import json\njson.loads("{")' }),
    shows: 'JSONDecodeError',
  },
  'a warning and the stack in an import': {
    ...script('import lib', {
      'lib.py': 'import traceback, warnings\nwarnings.warn("w", stacklevel=2)\ntraceback.print_stack()',
    }),
    shows: 'hook.py:1: UserWarning',
  },
  'a missing import': { ...script('import gone'), shows: 'ModuleNotFoundError' },
  'a syntax error': { ...script('def'), shows: 'SyntaxError' },
  'a missing script': { handler: 'python3 gone.py', shows: "can't open file" },
  'exit 2, and atexit': {
    ...script('import atexit, sys; atexit.register(print, "last"); sys.exit(2)'),
    shows: 'last',
  },
  'a file that is never flushed, and a finalizer': {
    ...script('import lib\nout = open(1, "w", closefd=False)\nout.write("unflushed")', {
      'lib.py': `import json, os, typing
class Last:
    def __del__(self, write=os.write):
        write(2, b"finalized")
json.JSONEncoder.last, Lasts = Last(), typing.List[Last]`,
    }),
    shows: 'unflushedfinalized',
  },
  'an interrupt': {
    ...script('import os, time; os.kill(os.getpid(), 2) or time.sleep(9)'),
    shows: 'KeyboardInterrupt',
  },
}
