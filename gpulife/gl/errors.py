"""What can go wrong with a driver."""

from gpulife.core.errors import Error

GL_REMEDY = (
    "Install a driver with OpenGL 3.3 (on Debian or Ubuntu: sudo apt-get install libegl1 libgl1 "
    "libgl1-mesa-dri)"
)


class NoGL(Error):
    """There is no driver, or none that computes right."""


class ShaderFault(NoGL):
    """A shader did not compile, or gave wrong cells."""
