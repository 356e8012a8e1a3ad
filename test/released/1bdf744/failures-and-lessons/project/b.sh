echo disk on fire; exit 1
