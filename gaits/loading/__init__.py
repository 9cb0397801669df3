"""From a gait table's file to a `GaitTable`."""
