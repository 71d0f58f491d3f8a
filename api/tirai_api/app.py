"""The Flask application."""

from apiflask import APIFlask
from werkzeug.middleware.proxy_fix import ProxyFix

from tirai.settings import Settings
from tirai_api import (
    auth,
    context,
    dashboard,
    errors,
    health,
    hosts,
    limits,
    metrics,
    openapi,
    perspective,
    session,
    v1,
    wire,
)
from tirai_api.context import VERSION


def create_app(settings: Settings, bound_to: str = "0.0.0.0") -> APIFlask:
    """Keys are needed everywhere unless `bound_to`, the address served on, is loopback."""
    app = APIFlask(
        __name__,
        title="Tirai",
        version=VERSION,
        docs_path=None,  # its viewer would come from a CDN
        static_folder=None,  # type: ignore[arg-type]
    )
    app.json = wire.Json(app)
    app.request_class = wire.Request
    app.wsgi_app = ProxyFix(app.wsgi_app, x_for=0, x_proto=1)  # type: ignore[method-assign]
    context.register(app, settings)
    errors.register(app)

    # These see each request, in this order.
    metrics.register(app)
    hosts.register(app, bound_to)
    limits.register(app)
    auth.register(app)

    session.register(app, settings.get_secret_key())
    app.register_blueprint(health.blueprint)
    v1.register(app)
    perspective.register(app)
    dashboard.register(app)
    openapi.register(app)
    return app
