"""From puppet files to a `Puppet`. `build.load` tells it in order."""
