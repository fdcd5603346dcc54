"""Compiles a kernel with NVIDIA's offline compiler, by way of CUDA C++.

The GL driver has a compiler of its own, whose counts may differ.
"""

import ctypes
import re
import tempfile
from functools import cache
from importlib.metadata import files
from pathlib import Path

from tools.kernels.listing import Count, Line, main_loop, output_of

INTEGER_PIPE = re.compile(
    r"LOP3|PLOP3|SHF|PRMT|SEL|MOV|LEA|IADD3|ISETP|IABS|V?IMNMX|VIADD(MNMX)?|SGXT|BMSK|CS2R|P2R|R2P"
)


def count(glsl: str, architecture: str) -> Count:
    binary, log = _compile(_as_cuda(glsl), architecture)
    with tempfile.NamedTemporaryFile(suffix=".cubin") as file:
        file.write(binary)
        file.flush()
        assembly = output_of(_installed("nvidia-cuda-nvdisasm", "nvdisasm"), "-c", file.name)
    loop = main_loop(map(_line, assembly.splitlines()))
    # A scheduler issues one instruction a clock. The integer pipe and the multiplier each take one
    # every second clock, which is a slot, and a shuffle takes two slots.
    integer = sum(times for name, times in loop.items() if INTEGER_PIPE.fullmatch(name))
    slots = max(integer, loop["IMAD"], loop.total() / 2, 2 * loop["SHFL"])
    numbers = (r"Used (\d+) registers", r"(\d+) bytes stack frame")
    registers, stack = (int(re.findall(pattern, log)[0]) for pattern in numbers)
    return Count(slots, registers, stack // 4)


def _line(text: str) -> Line:
    if label := re.match(r"(\.L_\w+):", text):
        return Line(label=label[1])
    if found := re.match(r"\s+/\*\w+\*/\s+(?:@\S+\s+)?(?!NOP)([A-Z]\w*)(?:.*?(\.L_\w+))?", text):
        return Line(None, found[1], found[2] if found[1] == "BRA" else None)
    return Line()


def _as_cuda(glsl: str) -> str:
    """The shader becomes a struct, so that its globals live in registers as they do in GL."""

    def swizzle(found: re.Match[str]) -> str:
        return f".swizzle<{', '.join(str('xyzw'.index(part)) for part in found[1])}>()"

    text = re.sub(r"(?m)^\s*#.*", "", glsl)
    threads = re.findall(r"local_size_x\s*=\s*(\d+)", text)[0]
    uniforms, shared = r"\buniform\s+([^;]+;)", r"\bshared\s+([^;]+;)"
    members, mail = " ".join(re.findall(uniforms, text)), re.findall(shared, text)
    for pattern, replacement in (
        (rf"layout\s*\([^)]*\)(\s*in\s*;)?|writeonly|{uniforms}|{shared}", ""),
        (r"\binout\s+(\w+)", r"\1 &"),
        (r"\.\s*r\b", ".x"),
        (r"\bLine\s*\(", "make_line("),
        (r"(?m)^\s*(?!return|else)(\w+\s+\w+\s*\([^;{]*\)\s*\{)", r"FUNCTION \1"),
        (r"(?m)^\s*const int (?=[A-Z])", "static constexpr int "),
    ):
        text = re.sub(pattern, replacement, text)
    text = re.sub(r"\.\s*([xyzw]{2,4})\b", swizzle, text)
    return f"""{(Path(__file__).parent / "glsl.cuh").read_text()}
        #define make_line(...) Line{{__VA_ARGS__}}
        {"".join(f"__shared__ shared_{each}" for each in mail)}
        struct Uniforms {{ {members} }};
        struct Shader : Uniforms {{ FUNCTION Shader(Uniforms set) : Uniforms(set) {{}} {text} }};
        __global__ void __launch_bounds__({threads}) step(Uniforms set) {{ Shader(set).main(); }}
    """


def _installed(package: str, name: str) -> Path:
    return next(Path(str(file.locate())) for file in files(package) or () if file.match(name))


@cache
def _nvrtc() -> ctypes.CDLL:
    ctypes.CDLL(str(_installed("nvidia-cuda-nvrtc", "libnvrtc-builtins.so.*")))
    return ctypes.CDLL(str(_installed("nvidia-cuda-nvrtc", "libnvrtc.so.*")))


def _compile(source: str, architecture: str) -> tuple[bytes, str]:
    nvrtc, program = _nvrtc(), ctypes.c_void_p()

    def result(name: str) -> bytes:
        size = ctypes.c_size_t()
        nvrtc[f"nvrtcGet{name}Size"](program, ctypes.byref(size))
        buffer = ctypes.create_string_buffer(size.value)
        nvrtc[f"nvrtcGet{name}"](program, buffer)
        return buffer.raw

    options = [f"-arch={architecture}".encode(), b"-w", b"--ptxas-options=-v", b"--no-cache"]
    nvrtc.nvrtcCreateProgram(ctypes.byref(program), source.encode(), b"kernel.cu", 0, None, None)
    status = nvrtc.nvrtcCompileProgram(program, len(options), (ctypes.c_char_p * 4)(*options))
    log = result("ProgramLog").decode()
    if status:
        raise SystemExit(f"NVRTC failed:\n{log[:3000]}")
    return result("CUBIN"), log
