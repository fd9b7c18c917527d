"""Sentences enough for a small simulation."""

from itertools import islice, product

from lab.simulation.texts import Pair

WHO = {"The nurse": "La enfermera", "My neighbour": "Mi vecino", "The driver": "El conductor", "Her son": "Su hijo"}
DOES = {"must clean": "debe limpiar", "can open": "puede abrir", "wants to paint": "quiere pintar"}
WHAT = {"the window": "la ventana", "this door": "esta puerta", "the garage": "el garaje", "the box": "la caja"}
WHEN = {f"in {days} days": f"dentro de {days} días" for days in range(2, 12)}


def make_pairs(count):
    parts = islice(product(WHEN.items(), WHO.items(), DOES.items(), WHAT.items()), count)
    return [
        Pair(str(number), f"{who[0]} {does[0]} {what[0]} {when[0]}.", f"{who[1]} {does[1]} {what[1]} {when[1]}.")
        for number, (when, who, does, what) in enumerate(parts, start=1)
    ]
