# The result is stored at 0($fp), where $ra is.
main:   move  $fp, $sp
        sw    $fp, 0($sp)
        addiu $sp, $sp, -4
        li    $a0, 21
        sw    $a0, 0($sp)
        addiu $sp, $sp, -4
        jal   same
        li    $v0, 1
        syscall
        li    $v0, 10
        syscall
same:   move  $fp, $sp
        sw    $ra, 0($sp)
        addiu $sp, $sp, -4
        lw    $a0, 4($fp)
        sw    $a0, 0($fp)
        lw    $ra, 4($sp)
        addiu $sp, $sp, 12
        lw    $fp, 0($sp)
        jr    $ra
