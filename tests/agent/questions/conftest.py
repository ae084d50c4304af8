import numpy as np
import pandas as pd
import pytest

import isoline

# Synthetic tables whose values are noise: only their names, units and ranges matter to the reader.
TABLES = {
    "rolling": {
        "Finishing temp (°C)": (820, 940),
        "Coiling temp (°C)": (520, 700),
        "Reduction (%)": (15, 45),
        "Strip speed (m/s)": (5, 14),
        "Yield strength (MPa)": (400, 580),
        "Elongation (%)": (12, 30),
    },
    "tempering": {
        "Austenitising temp (°C)": (820, 920),
        "Soak time (min)": (15, 120),
        "Tempering temp (°C)": (200, 650),
        "Temper time (h)": (0.5, 6),
        "Hardness (HRC)": (25, 56),
        "Impact energy (J)": (12, 90),
    },
    "plant": {
        "Furnace": ["A", "B", "C"],
        "C (wt%)": (0.12, 0.25),
        "Mn (wt%)": (0.7, 1.6),
        "Tempering temperature (°C)": (520, 680),
        "Yield strength (MPa)": (340, 480),
        "Tensile strength (MPa)": (480, 640),
    },
    "stirring": {
        "Traverse speed (mm/min)": (50, 400),
        "Axial force (kN)": (4, 12),
        "Dwell time (s)": (0.1, 8),
        "Shoulder diameter (mm)": (12, 24),
        "Joint strength (MPa)": (180, 290),
        "Spindle load (kW)": (1, 9),
    },
    "coating": {
        "Rectifier (kA)": (2, 12),
        "Anode gap (mm)": (20, 90),
        "Acid concentration (g/L)": (140, 220),
        "Jet pressure (bar)": (1, 6),
        "Sheet thickness (mm)": (0.8, 2),
        "Film reading (HV)": (250, 520),
        "Nodule size (mm)": (3, 8),
    },
    "printing": {
        "Laser power (W)": (150, 400),
        "Scan speed (mm/s)": (600, 1600),
        "Layer thickness (µm)": (20, 60),
        "Powder": ["AISI 4140", "Gas atomised", "Water atomised", "Plasma atomised + sieved"],
        "Porosity (%)": (0.05, 4),
        "Surface roughness (µm)": (5, 18),
    },
}


@pytest.fixture(scope="session")
def models():
    random = np.random.default_rng(0)

    def column(values):
        return random.choice(values, 42) if isinstance(values, list) else np.r_[values, random.uniform(*values, 40)]

    tables = {name: pd.DataFrame({header: column(v) for header, v in table.items()}) for name, table in TABLES.items()}
    fitted = {name: isoline.fit(t, outputs=list(t)[-2:], estimator="cae-paper") for name, t in tables.items()}
    return fitted | {name: isoline.load(name) for name in ("weld-ni", "weld-mo", "weld-o", "weld-c", "cct")}


@pytest.fixture(scope="session")
def read(models, last_reading):
    return lambda model, turns: last_reading(models[model], turns)
