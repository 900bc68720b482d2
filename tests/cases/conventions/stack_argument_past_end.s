# The only argument is at 4($fp), and 8($fp) is the caller's $fp.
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
        lw    $a0, 8($fp)
        lw    $ra, 4($sp)
        addiu $sp, $sp, 12
        lw    $fp, 0($sp)
        jr    $ra
