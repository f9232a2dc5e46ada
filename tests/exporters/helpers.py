"""Helpers that the tests of several formats share."""

from hitbox_editor.exporters import plan_export

BODY = ("body", (-9, -5, 3, 11))


def planned(document, target, path, **options):
    plan = plan_export(document, target, path, options)
    return plan.files[path].decode(), "\n".join(plan.warnings)
