package Design {
    part def Door { attribute width = 1300; }
    part door : Door { doc /* On the left. */ }
    satisfy 'SW-1' by door;
}
