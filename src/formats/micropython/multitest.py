# It follows a multi-instance test's own code. assay reads the lines that these methods print.
import sys


class multitest:
    @staticmethod
    def _say(*words: object) -> None:
        print(*words)
        multitest.flush()

    @staticmethod
    def flush() -> None:
        getattr(getattr(sys, "stdout", None), "flush", int)()

    @staticmethod
    def next() -> None:
        multitest._say("NEXT")

    @staticmethod
    def skip() -> None:
        multitest._say("SKIP")
        raise SystemExit

    @staticmethod
    def globals(**values: object) -> None:
        for name, value in values.items():
            multitest._say("SET", name, "=", repr(value))

    @staticmethod
    def broadcast(message: str) -> None:
        multitest._say("BROADCAST", message)

    @staticmethod
    def wait(message: str) -> None:
        while sys.stdin.readline().rstrip() != "BROADCAST " + message:
            pass

    @staticmethod
    def output_metric(text: object) -> None:
        multitest._say("OUTPUT_METRIC", text)

    @staticmethod
    def expect_reboot(resume: str, delay_ms: int = 0) -> None:
        multitest._say("WAIT_FOR_REBOOT", resume, delay_ms)

    @staticmethod
    def get_network_ip() -> object:
        for find in (
            lambda: globals()["nic"],
            lambda: __import__("network").WLAN(),
            lambda: __import__("network").LAN(),
        ):
            try:
                return find().ifconfig()[0]  # type: ignore[no-untyped-call]
            except Exception:
                pass
        return "127.0.0.1"
