"""Serves Django's own admin site on loopback, with a new database in the current folder.

It prints its address. When its input ends, it prints the users and the recorded changes as JSON, and exits.
"""

import json
import sys
import threading

import django
from django.conf import settings
from django.contrib import admin
from django.contrib.staticfiles.handlers import StaticFilesHandler
from django.core.management import call_command
from django.core.servers.basehttp import ThreadedWSGIServer, WSGIRequestHandler
from django.core.wsgi import get_wsgi_application
from django.urls import path

settings.configure(
    SECRET_KEY="benchmark",
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF=__name__,
    STATIC_URL="/static/",
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "app.sqlite3"}},
    INSTALLED_APPS=[
        "django.contrib." + name for name in ["admin", "auth", "contenttypes", "sessions", "messages", "staticfiles"]
    ],
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
    ],
    TEMPLATES=[
        {
            "BACKEND": "django.template.backends.django.DjangoTemplates",
            "APP_DIRS": True,
            "OPTIONS": {
                "context_processors": [
                    "django.template.context_processors.request",
                    "django.contrib.auth.context_processors.auth",
                    "django.contrib.messages.context_processors.messages",
                ]
            },
        }
    ],
)
django.setup()
urlpatterns = [path("admin/", admin.site.urls)]


def main():
    # Models can be imported only after the setup.
    from django.contrib.admin.models import LogEntry
    from django.contrib.auth.models import User

    call_command("migrate", verbosity=0)
    User.objects.create_superuser("admin", password="harbour-light-7")
    for name in ["ghopper", "ghopper-old"] + [f"member{n:02}" for n in range(20)]:
        User.objects.create(username=name, email=name + "@example.com")

    server = ThreadedWSGIServer(("127.0.0.1", 0), WSGIRequestHandler)
    server.set_app(StaticFilesHandler(get_wsgi_application()))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    print(f"http://127.0.0.1:{server.server_port}/admin/", flush=True)

    sys.stdin.read()
    users = User.objects.exclude(username__startswith="member").order_by("username")
    changes = LogEntry.objects.order_by("id")
    state = [f"{user.username}: {user.get_full_name()}" for user in users]
    state += [f"{change.get_action_flag_display()} of {change.object_repr}" for change in changes]
    print(json.dumps(state))


main()
