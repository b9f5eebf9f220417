"""Which engine a site has, whether it has the photo check, and installing both. Loads no vision library."""

from pathlib import Path

from attendance.progress import Progress, silent
from attendance.site import Right, Site
from recognition.engines import models
from recognition.engines.loading import usable_engines
from resources.language import tr
from resources.problems import Problem, Remedy

FOLDER_NAME = "models"
BASIC_NOTICE = tr(
    "Rollbook is using its basic engine, which is the weaker one: it is often unsure, and then asks for a PIN "
    "or a review. Installing the models (15 MB) makes it far better, and no one has to enrol again."
)


def folder(site: Site) -> Path:
    return site.folder / FOLDER_NAME


def are_installed(site: Site) -> bool:
    """Whether the site has the model files, and so uses the best engine."""
    return models.installed(folder(site))


def best_engine(site: Site) -> str:
    return usable_engines(folder(site))[0]


def photo_check_fault(models_folder: Path) -> Problem | None:
    """Says why cameras are working without the passive check, which users know as the photo check."""
    effect = tr("A camera that asks for no head turn can be fooled by a printed photo.")
    if not models.installed(models_folder, models.PASSIVE):
        cause = tr("The photo check is not installed.")
    elif damaged := [model.file for model in models.PASSIVE if not models.is_sound(models_folder, model)]:
        cause = tr("The photo check is off, because its file {file} is damaged.").format(file=damaged[0])
    else:
        return None
    still = tr("Faces are still recognised.")
    return Problem(f"{cause} {still} {effect}", Remedy.INSTALL_MODELS)


def install(site: Site, source: Path | None = None, progress: Progress = silent) -> Problem | None:
    """Installs the models from a folder, or else by download. A ``Gallery`` upgrades everyone at its next update.

    If only the photo check could not be installed, it returns the reason.
    """
    site.require(Right.THIS_STATION)
    left_out = models.install(folder(site), source or models.SOURCES, progress)
    site.audit("install models")
    return left_out and left_out.after(
        tr("The photo check was not installed, and Rollbook works without it.")
    )
