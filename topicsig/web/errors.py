"""Errors as replies."""

from dataclasses import asdict, dataclass

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse

from topicsig.errors import AboutOneSense, ConflictError, NotFoundError, StackError
from topicsig.language.cleaning import printable


@dataclass
class Fault:
    detail: str
    status: int
    sense: str | None = None  # and the field of it that is at fault, where there is one
    field: str | None = None
    conflict: bool | None = None  # someone else has changed the senses


def fault_of(error: Exception) -> Fault:
    if isinstance(error, RequestValidationError):  # its own reply would quote all of the input
        problems = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:5])
        return Fault(printable("; ".join(problems)), 422)
    if isinstance(error, AboutOneSense):
        return Fault(printable(error.advice), 400, error.sense, error.field)
    if isinstance(error, ConflictError):
        return Fault(printable(str(error)), 409, conflict=True)
    status = 404 if isinstance(error, NotFoundError) else 503 if isinstance(error, StackError) else 400
    return Fault(printable(str(error)), status)


def reply(request: Request, error: Exception) -> JSONResponse:
    fault = fault_of(error)
    return JSONResponse({name: value for name, value in asdict(fault).items() if value is not None}, fault.status)
