"""Runs a Python solution on a batch of inputs, and reports what it did on each; batch.go has the format.

The solution's tree is rewritten to count its blocks and to note its comparisons, as runtime.c.txt does for C.
"""
import ast
import atexit
import builtins
import importlib.util
import marshal
import os
import signal
import struct
import sys
import tempfile
from types import CodeType
from typing import Dict, List, NoReturn, TypeVar

FINISHED, FAILED, CAPPED = range(3)
FAR_BELOW, JUST_BELOW, EQUAL, JUST_ABOVE, FAR_ABOVE, NEGATIVE, LARGE, PAST_32_BITS, PAST_60_BITS, FIRST = range(10)
LAST = FIRST + 3
SLOTS = 1 << 14
T = TypeVar("T")

edges: Dict[int, int] = {}
outcomes: Dict[int, int] = {}
left_sides: List[object] = []
work = most_work = previous = 0
notes = -1  # the file in which a run leaves its features


def hit(place: int) -> bool:
    global work, previous
    edge, previous = place ^ previous, place >> 1
    edges[edge] = edges.get(edge, 0) + 1
    work += 1
    if work > most_work:
        leave(CAPPED)
    return True


def left(value: T) -> T:
    left_sides.append(value)
    return value


def right(place: int, b: T) -> T:
    a = left_sides.pop()
    if type(a) is str and type(b) is str:
        note(place, (a > b) - (a < b), len(a) == len(b), 0)
    elif type(a) in (int, float) and type(b) in (int, float):
        compare(place, a, b)  # type: ignore[arg-type]
    return b


def compare(place: int, a: float, b: float) -> None:
    size, more = max(abs(a), abs(b)), (a < 0 or b < 0) << NEGATIVE
    if size >= 1 << 31:
        more |= 1 << LARGE | (size >= 1 << 32) << PAST_32_BITS | (size >= 1 << 60) << PAST_60_BITS
    if type(a) is int and type(b) is int:
        is_near = -1 <= a - b <= 1
    else:
        is_near = size < 1e300 and abs(a - b) <= 1e-6 * (1 + size)
    note(place, (a > b) - (a < b), is_near, more)


def truth(place: int, value: T) -> T:
    if type(value) is bool:
        note(place, int(value), False, 0)
    return value


def note(place: int, order: int, is_near: bool, more: int) -> None:
    seen = outcomes.get(place) or 1 << (FIRST + 1 + order)
    outcomes[place] = seen & ((1 << LAST) - 1) | more | 1 << (EQUAL + order * (2 - is_near)) | 1 << (LAST + 1 + order)


class Rewriter(ast.NodeTransformer):
    def __init__(self) -> None:
        self.places = 0

    def call(self, name: str, *arguments: ast.expr) -> ast.expr:
        """Returns a call of one of the functions above. All but left get a new place first."""
        self.places += 1
        place = [] if name == "left" else [ast.Constant((self.places * 0x9E3779B1 >> 18) % SLOTS)]
        return ast.Call(ast.Name("_ccfg_" + name, ast.Load()), [*place, *arguments], [])

    def generic_visit(self, node: ast.AST) -> ast.AST:
        super().generic_visit(node)
        if isinstance(node, (ast.If, ast.While, ast.For, ast.FunctionDef, ast.ExceptHandler)):
            node.body.insert(0, ast.Expr(self.call("hit")))
        if isinstance(node, (ast.If, ast.While, ast.For)):
            node.orelse.insert(0, ast.Expr(self.call("hit")))
        if isinstance(node, ast.comprehension):
            node.ifs.insert(0, self.call("hit"))
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.ops[0], (ast.In, ast.NotIn, ast.Is, ast.IsNot)):
            return self.call("truth", node)
        node.left, node.comparators[0] = self.call("left", node.left), self.call("right", node.comparators[0])
        return self.call("truth", node) if len(node.ops) > 1 else node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        is_pair = len(node.args) == 2 and not any(isinstance(argument, ast.Starred) for argument in node.args)
        if is_pair and isinstance(node.func, ast.Name) and node.func.id in ("min", "max"):
            node.args = [self.call("left", node.args[0]), self.call("right", node.args[1])]
        return node


def is_library(name: str) -> bool:
    """Tells a standard or installed module from one of the solution's own, which may read the input."""
    if name in getattr(sys, "stdlib_module_names", ("collections", "random", "re", "heapq", "math")):
        return True
    spec = importlib.util.find_spec(name) if name else None
    return spec is not None and not {"site-packages", "dist-packages"}.isdisjoint((spec.origin or "").split(os.sep))


def prepare(source: bytes, path: str) -> CodeType:
    """Compiles the solution, and imports the modules that it names once for all runs."""
    tree = ast.parse(source, path)
    for node in tree.body:
        names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        for name in [node.module or ""] if isinstance(node, ast.ImportFrom) else names:
            if is_library(name.split(".")[0]):
                __import__(name)
    for function in (hit, left, right, truth):
        setattr(builtins, "_ccfg_" + function.__name__, function)
    return compile(ast.fix_missing_locations(Rewriter().visit(tree)), path, "exec")


def leave(status: int) -> NoReturn:
    features = [edge << 6 | min(count if count <= 4 else 2 + (count - 1).bit_length(), 31) for edge, count in edges.items()]
    features += [place << 6 | 32 | bit for place, seen in outcomes.items() for bit in range(16) if seen >> bit & 1]
    os.write(notes, marshal.dumps((status, work, features)))
    os._exit(0)


def run(code: CodeType, seconds: int, wall_seconds: int) -> NoReturn:
    signal.setitimer(signal.ITIMER_PROF, seconds)
    signal.setitimer(signal.ITIMER_REAL, wall_seconds)
    if "random" in sys.modules:
        sys.modules["random"].seed(0)
    solution = sys.modules["__main__"] = type(sys)("__main__")
    solution.__file__ = sys.argv[0] = code.co_filename
    status = FINISHED
    try:
        try:
            exec(code, solution.__dict__)
        except SystemExit as end:
            status = FAILED if end.code else FINISHED
        if "threading" in sys.modules:
            sys.modules["threading"]._shutdown()
        atexit._run_exitfuncs()
        streams = [sys.stdout, *vars(solution).values()]
        for stream in [s for s in streams if hasattr(type(s), "flush") and not getattr(s, "closed", False)]:
            stream.flush()
    except BaseException:
        status = FAILED
    leave(status)


def new_stream() -> int:
    if hasattr(os, "memfd_create"):
        return os.memfd_create("probe")
    with tempfile.TemporaryFile() as file:
        return os.dup(file.fileno())


def refill(stream: int, data: bytes) -> None:
    os.ftruncate(stream, 0)
    os.pwrite(stream, data, 0)
    os.lseek(stream, 0, os.SEEK_SET)


def content(stream: int) -> bytes:
    return os.pread(stream, os.fstat(stream).st_size, 0)


def serve() -> None:
    global most_work, notes
    input_name, output_name = os.environ.get("CCFG_PROBE_INPUT"), os.environ.get("CCFG_PROBE_OUTPUT")
    batch, reports = open(os.dup(0), "rb"), open(os.dup(1), "wb")
    inputs, most_work, most_seconds, most_wall_seconds, most_output = struct.unpack("=5Q", batch.read(40))
    with open(sys.argv[1], "rb") as solution:
        code = prepare(solution.read(), sys.argv.pop())
    os.dup2(new_stream(), 0)
    os.dup2(new_stream(), 1)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    notes = new_stream()
    for _ in range(inputs):
        text = batch.read(struct.unpack("=Q", batch.read(8))[0])
        for stream, data in ((0, text), (1, b""), (notes, b"")):
            refill(stream, data)
        if input_name:
            with open(input_name, "wb") as file:
                file.write(text)
        child = os.fork()
        if child == 0:
            run(code, most_seconds, most_wall_seconds)
        state = os.waitpid(child, 0)[1]
        is_late = os.WIFSIGNALED(state) and os.WTERMSIG(state) in (signal.SIGPROF, signal.SIGALRM)
        # A solution that ends through os._exit leaves no notes.
        status = CAPPED if is_late else FAILED if state else FINISHED
        status, done, features = marshal.loads(content(notes) or marshal.dumps((status, 0, [])))
        output = content(1)
        if output_name and os.path.exists(output_name):
            with open(output_name, "rb") as file:
                output = file.read()
            os.remove(output_name)
        if len(output) > most_output:
            status, output = FAILED, b""
        reports.write(struct.pack("=4Q%dI" % len(features), status, done, len(features), len(output), *features) + output)
        reports.flush()


harness = sys.modules[__name__]  # keeps these globals alive once the solution has become __main__
serve()
