"""Logging in and out. Logins are kept on the server, so that logging out, or losing the account, really ends one."""

import re
import secrets
import time

from flask import Blueprint, current_app, flash, g, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

from kiosk.errors import KioskError
from kiosk.staff.pages.context import store
from kiosk.store.database import DatabaseTrouble

pages = Blueprint("logins", __name__)
_IDLE_S = 3600.0
_LARGEST_LOGIN_BYTES = 10_000


def _logins() -> dict[str, tuple[str, float]]:
    """The open logins by token, each as its account's password hash and the time of its last use.

    The hash identifies the account, so a new password, or a new account of that name, ends the login.
    """
    return current_app.extensions["logins"]


def require_login() -> ResponseReturnValue | None:
    if request.endpoint in ("static", "logins.log_in"):
        request.max_content_length = _LARGEST_LOGIN_BYTES
        return None
    token = session.get("token", "")
    password_hash, used_s = _logins().get(token, (None, 0.0))
    g.account = (
        next((each for each in store().accounts.all() if each.password_hash == password_hash), None)
        if password_hash
        else None
    )
    if g.account is None or time.time() - used_s > _IDLE_S:
        _logins().pop(token, None)
        g.account = None
        return redirect(url_for("logins.log_in", next=request.path if request.method == "GET" else None))
    _logins()[token] = g.account.password_hash, time.time()
    return None


@pages.route("/login", methods=["GET", "POST"])
def log_in() -> ResponseReturnValue:
    accounts, status = store().accounts, 200
    if request.method == "POST":
        try:
            account = accounts.log_in(request.form.get("name", ""), request.form.get("password", ""))
        except DatabaseTrouble:
            raise
        except KioskError as refusal:
            account, message, status = None, str(refusal), 429
        else:
            message, status = "That name and password do not match.", 401
        if account:
            for token, (_, used_s) in list(_logins().items()):
                if time.time() - used_s > _IDLE_S:
                    _logins().pop(token, None)
            session.clear()
            session["token"] = secrets.token_urlsafe(32)
            _logins()[session["token"]] = account.password_hash, time.time()
            wanted = request.args.get("next", "")
            return redirect(wanted if re.fullmatch(r"(/[\w-]+)+", wanted, re.ASCII) else url_for("overview.overview"))
        flash(message, "error")
    return render_template("login.html", has_accounts=bool(accounts.all())), status


@pages.post("/logout")
def log_out() -> ResponseReturnValue:
    _logins().pop(session.pop("token", ""), None)
    return redirect(url_for("logins.log_in"))
