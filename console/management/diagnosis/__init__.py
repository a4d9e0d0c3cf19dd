"""What `doctor` checks. Nothing here writes, not even to the rate budget."""

from console.management.diagnosis import api, database, setup

CHECKS = {
    "Settings": setup.configuration,
    "Data folder": setup.data_folder,
    "Database": database.check,
    "API": api.check,
    "Single sign-on": setup.single_sign_on,
}
