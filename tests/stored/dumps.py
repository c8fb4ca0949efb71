"""A PostgreSQL database as plain SQL that any PostgreSQL from 15 on can run."""

import re
import subprocess
from pathlib import Path

import psycopg

from tests.services import find_program

#: psql's own commands, and a setting that PostgreSQL 17 added.
_NOT_PORTABLE = re.compile(rb"^(\\(un)?restrict \w+|SET transaction_timeout = 0;)\n", re.MULTILINE)


def dump(url):
    program = Path(find_program("initdb", "PostgreSQL")).resolve().with_name("pg_dump")
    command = [program, "--no-owner", "--no-privileges", "--rows-per-insert=1000", url]
    return _NOT_PORTABLE.sub(b"", subprocess.run(command, capture_output=True, check=True).stdout)


def restore(url, sql):
    with psycopg.connect(url) as connection:
        connection.execute(sql)
