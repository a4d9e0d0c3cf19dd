"""The sandbox as one object to start and stop."""

from pathlib import Path
from typing import Self

from console.sandbox.database import Database
from console.sandbox.gateway import Gateway
from console.sandbox.quirks import Quirks
from console.sandbox.seed import seed
from console.sandbox.server import Server
from console.sandbox.workspace import Workspace


class Sandbox(Gateway):
    """The workspace can be used whether or not the server runs. A restart keeps the port."""

    def __init__(self, db_path: Path, port: int = 0, host: str = "127.0.0.1") -> None:
        super().__init__(Workspace(Database(db_path)))
        self.db_path = db_path
        self.host = host
        self.port = port
        self._server: Server | None = None

    @property
    def url(self) -> str:
        if ":" in self.host:
            return f"http://[{self.host}]:{self.port}"
        return f"http://{self.host}:{self.port}"

    @property
    def quirks(self) -> Quirks:
        return self.workspace.quirks

    @quirks.setter
    def quirks(self, quirks: Quirks) -> None:
        self.workspace.quirks = quirks

    def seed(self) -> bool:
        """Adds the sample workspace, unless this database was ever seeded."""
        return seed(self.workspace)

    def start(self) -> Self:
        if self._server is None:
            self._stopping.clear()
            self._server = Server(self.host, self.port, self.answer)
            self.port = self._server.address[1]
        return self

    def stop(self) -> None:
        self._stopping.set()
        if self._server:
            self._server.stop()
        self._server = None
        self.workspace.db.close()

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *exc_info: object) -> None:
        self.stop()
