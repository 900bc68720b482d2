# The epilogue is that of a function with two arguments.
main:   move  $fp, $sp
        sw    $fp, 0($sp)
        addiu $sp, $sp, -4
        li    $a0, 21
        sw    $a0, 0($sp)
        addiu $sp, $sp, -4
        jal   double
        li    $v0, 1
        syscall
        li    $v0, 10
        syscall
double: move  $fp, $sp
        sw    $ra, 0($sp)
        addiu $sp, $sp, -4
        lw    $a0, 4($fp)
        add   $a0, $a0, $a0
        lw    $ra, 4($sp)
        addiu $sp, $sp, 16
        lw    $fp, 0($sp)
        jr    $ra
