"""What commands share: declaring, changing the battle, new units and stored things."""
