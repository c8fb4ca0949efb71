from fogline_server.cli import app

app(prog_name="fogline")
