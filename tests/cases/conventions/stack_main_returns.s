# main keeps $ra on the stack and returns.
main:   move  $fp, $sp
        sw    $ra, 0($sp)
        addiu $sp, $sp, -4
        sw    $fp, 0($sp)
        addiu $sp, $sp, -4
        jal   g
        li    $v0, 1
        syscall
        lw    $ra, 4($sp)
        addiu $sp, $sp, 4
        jr    $ra
g:      move  $fp, $sp
        sw    $ra, 0($sp)
        addiu $sp, $sp, -4
        li    $a0, 9
        lw    $ra, 4($sp)
        addiu $sp, $sp, 8
        lw    $fp, 0($sp)
        jr    $ra
