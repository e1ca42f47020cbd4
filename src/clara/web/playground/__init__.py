"""The playground of `clara try`: one person plays a customer and the staff. `clara serve` never mounts it."""
