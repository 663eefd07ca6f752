import os

from hypothesis import HealthCheck, settings

# Errors in widget callbacks are raised, where a GM would see a banner.
os.environ["BATTLEBOOK_RAISE"] = "1"

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
