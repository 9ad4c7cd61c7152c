"""The staff pages' Flask application. Everything is rendered here, and nothing is loaded from elsewhere."""

import secrets
from pathlib import Path

from flask import Flask, Response, render_template, request
from flask.sessions import SecureCookieSessionInterface
from flask_wtf.csrf import CSRFError, CSRFProtect
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from kiosk.errors import KioskError
from kiosk.staff.member_file import MAX_BYTES, TOO_LARGE
from kiosk.staff.pages import flows, import_export_erase, logins, members, overview, poses, sessions, settings, studio
from kiosk.staff.pages.context import close_database, database_path, open_site
from kiosk.staff.template_filters import add_filters
from kiosk.store.database import DatabaseTrouble, DriverError

# A previewed file comes back as base64, which is a third longer.
LARGEST_REQUEST = MAX_BYTES * 3 // 2
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class _Cookies(SecureCookieSessionInterface):
    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure


def make_site(database: Path) -> Flask:
    """Build the application.

    Its secret key is new each time, so a restart logs everyone out, and no backup holds a way in.
    """
    site = Flask(__name__)
    site.config.update(
        SECRET_KEY=secrets.token_bytes(32),
        SESSION_COOKIE_NAME="yoga-kiosk",
        SESSION_COOKIE_SAMESITE="Lax",
        MAX_CONTENT_LENGTH=LARGEST_REQUEST,
        MAX_FORM_MEMORY_SIZE=LARGEST_REQUEST,
        WTF_CSRF_TIME_LIMIT=None,
    )
    site.session_interface = _Cookies()
    open_site(site, database)
    site.before_request(logins.require_login)
    CSRFProtect(site)
    site.teardown_appcontext(close_database)
    site.after_request(_with_headers)
    for module in (logins, overview, sessions, members, import_export_erase, poses, flows, settings, studio):
        site.register_blueprint(module.pages)
    for kind in (HTTPException, KioskError, DriverError):
        site.register_error_handler(kind, _error_page)
    add_filters(site.jinja_env)
    return site


def _with_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response


def _error_page(error: Exception) -> tuple[str, int]:
    match error:
        case CSRFError():
            message, status = (
                "That form had expired, so nothing was changed. Go back, reload the page and try again.",
                400,
            )
        case RequestEntityTooLarge():
            message, status = TOO_LARGE, 413
        case HTTPException():
            message, status = error.description or error.name, error.code or 500
        case DriverError():
            message, status = str(DatabaseTrouble.of(database_path(), error)), 503
        case _:
            message, status = str(error), 503 if isinstance(error, DatabaseTrouble) else 400
    return render_template("error.html", message=message), status
