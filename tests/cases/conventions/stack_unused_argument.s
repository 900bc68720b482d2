# The last of three arguments is never read, and one is assigned to.
main:   move  $fp, $sp
        sw    $fp, 0($sp)
        addiu $sp, $sp, -4
        li    $a0, 3
        sw    $a0, 0($sp)
        addiu $sp, $sp, -4
        li    $a0, 2
        sw    $a0, 0($sp)
        addiu $sp, $sp, -4
        li    $a0, 1
        sw    $a0, 0($sp)
        addiu $sp, $sp, -4
        jal   f
        li    $v0, 1
        syscall
        li    $v0, 10
        syscall
f:      move  $fp, $sp
        sw    $ra, 0($sp)
        addiu $sp, $sp, -4
        lw    $a0, 8($fp)
        sw    $a0, 4($fp)
        lw    $a0, 4($fp)
        lw    $ra, 4($sp)
        addiu $sp, $sp, 20
        lw    $fp, 0($sp)
        jr    $ra
