# A local is allocated, and read before it is written.
main:   move  $fp, $sp
        sw    $fp, 0($sp)
        addiu $sp, $sp, -4
        jal   f
        li    $v0, 1
        syscall
        li    $v0, 10
        syscall
f:      move  $fp, $sp
        sw    $ra, 0($sp)
        addiu $sp, $sp, -4
        addiu $sp, $sp, -4
        lw    $a0, -4($fp)
        addiu $a0, $a0, 1
        addiu $sp, $sp, 4
        lw    $ra, 4($sp)
        addiu $sp, $sp, 8
        lw    $fp, 0($sp)
        jr    $ra
