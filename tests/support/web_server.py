"""An HTTPS server on the loopback interface, with one file."""
import contextlib
import hashlib
import http.server
import json
import ssl
import subprocess
import threading


def make_certificate(folder, name, subject="/CN=127.0.0.1", days=2):
    words = f"req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days {days}".split()
    words += ["-subj", subject, "-addext", "subjectAltName=IP:127.0.0.1"]
    words += ["-keyout", f"{name}.key", "-out", f"{name}.crt"]
    subprocess.run(["openssl", *words], cwd=folder, check=True, capture_output=True)
    return folder / f"{name}.crt", folder / f"{name}.key"


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server
        tag = f'"{hashlib.sha1(site.body).hexdigest()}"'
        is_same = site.has_tags and self.headers["If-None-Match"] == tag
        status = site.status or (304 if is_same else 200)
        site.answers.append(status)
        self.send_response(status)
        if status == 302:
            self.send_header("Location", f"http://127.0.0.1:{site.server_port}/")
        self.send_header("Content-Length", len(site.body) + site.missing if status == 200 else 0)
        if site.has_tags:
            self.send_header("ETag", tag)
        self.end_headers()
        self.wfile.write(site.body if status == 200 else b"")

    def do_POST(self):
        self.server.posts.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(204)
        self.end_headers()

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def web_server(certificate):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as site:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(*certificate)
        site.socket = context.wrap_socket(site.socket, server_side=True)
        vars(site).update(body=b"", has_tags=True, status=0, missing=0, answers=[], posts=[])
        threading.Thread(target=site.serve_forever, args=[0.05], daemon=True).start()
        yield site
        site.shutdown()
